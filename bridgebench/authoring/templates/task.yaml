# yaml-language-server: $$schema=../../../schemas/task.schema.json
# The public half of a task: all of it is published. Competitors see the title, summary, prompt and artifacts, so let
# none of those give the answer away.
id: $id
version: 1.0.0  # Raise it, here and in the reference, before you edit a task that has been played.
category: $category
cluster: $cluster  # One of those in arena.yaml.
difficulty: hard  # Or expert.
title: $title
summary: Answer from the artifacts below.
# Numbered questions, each with one defensible answer, are the easiest to judge.
prompt: $prompt
# Up to 20. The type is code, log, config, spec, diff, table or note. Answers cite artifacts by id.
artifacts:
$artifacts
