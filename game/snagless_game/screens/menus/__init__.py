"""The menus: title, pause, levels, files, options, and the results of a level."""
