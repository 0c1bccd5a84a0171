"""The screens, a package for each job. The modules here are shared by several of them."""
