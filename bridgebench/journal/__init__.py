"""The sealed store. It knows bytes, hashes and signatures, and nothing of what a line means."""
