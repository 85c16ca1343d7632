"""HashLife (Gosper, 1984) for every rule of range 1, in 2D and 3D."""
