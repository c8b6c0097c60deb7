name: Propose a task
description: A scenario for the reasoning or hallucination arena.
labels: [task]
body:
  - type: markdown
    attributes:
      value: Issues are public. If the reference is to stay hidden, leave the answers out.
  - type: input
    id: place
    attributes: {label: Arena and cluster, placeholder: "reasoning, stateful-execution"}
    validations: {required: true}
  - type: textarea
    id: scenario
    attributes: {label: Scenario, description: "The artifacts and the deliverables, or the file from `bb tasks new`."}
    validations: {required: true}
  - type: textarea
    id: difficulty
    attributes: {label: Why it is hard, description: "What would a strong model get wrong? Have you tried one?"}
    validations: {required: true}
  - type: input
    id: author
    attributes: {label: Who wrote it, description: "You, a model, or both. It must be yours to give under the MIT licence."}
    validations: {required: true}
