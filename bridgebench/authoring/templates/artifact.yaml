  - id: $id
    type: $type
    label: $label
    content: $content
