"""Binary graphical models, and Johnson's two paths to the MAP estimate."""
