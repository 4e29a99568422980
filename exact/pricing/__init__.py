"""The questions that users ask, each answered by the engine and returned as a value."""
