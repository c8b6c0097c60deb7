"""Models on the wire: the client, the catalogue, the budget, the spool and the simulated provider."""
