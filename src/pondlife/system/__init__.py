"""What any program needs: errors, files, folders, memory and threads. Nothing here knows of cells."""
