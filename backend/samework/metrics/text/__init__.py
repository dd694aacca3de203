"""Text metrics, of feedback and answers."""
