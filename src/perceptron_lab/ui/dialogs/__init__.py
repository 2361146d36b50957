"""Prompts, forms, menus and notices: how they take keys, and how they are drawn."""
