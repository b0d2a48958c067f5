"""Labels, floods and islands."""
