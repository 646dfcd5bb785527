"""Writes the parts of the web, Godot and C# clients that follow from kartstep.h. See docs/development.md."""
