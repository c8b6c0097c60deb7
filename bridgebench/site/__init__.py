"""The static site and its JSON API, derived from journals that passed the audit."""
