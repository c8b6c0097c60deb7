name: Report a failed audit
description: A published ladder fails `bb audit`, or a tampered one passes.
labels: [audit]
body:
  - type: input
    id: command
    attributes: {label: The command, placeholder: "bb audit https://example.org/ladder/ --key ..."}
    validations: {required: true}
  - type: input
    id: version
    attributes: {label: "The output of `bb --version`, and your system"}
    validations: {required: true}
  - type: textarea
    id: report
    attributes: {label: The report, description: "Run the command again with `--json`.", render: json}
    validations: {required: true}
  - type: textarea
    id: checkpoint
    attributes:
      label: An earlier checkpoint
      description: If history was rewritten, a checkpoint that you kept from before proves it. Never paste a signing key.
      render: text
