"""What a scene has to show, worked out once for text, images and pages alike."""
