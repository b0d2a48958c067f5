"""Results as text, pictures, animations and web pages."""
