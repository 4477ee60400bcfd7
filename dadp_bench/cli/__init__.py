"""The command line. Each module declares its commands cheaply and imports the rest on use."""
