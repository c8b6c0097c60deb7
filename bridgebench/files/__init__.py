"""Writing files safely, and reading the files that people type."""
