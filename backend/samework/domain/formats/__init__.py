"""The public formats, written out: export columns, hash recipes and bundle lines. Other types are free to change."""
