"""Plotly figures, as plain data. Colours are CSS tokens, which the browser fills in for light or dark."""
