"""One module for each command: it declares its flags, calls the library and prints."""
