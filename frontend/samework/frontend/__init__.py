"""From stored results to sentences, figures and HTML. It runs no statistical test."""
