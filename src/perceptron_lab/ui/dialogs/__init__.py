"""Questions that the app asks over the panes."""
