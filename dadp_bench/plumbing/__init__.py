"""What any program needs: errors, files, settings, text, progress and threads."""
