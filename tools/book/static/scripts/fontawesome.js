// Takes the place of the theme's 1.5 MB of icons. Its stylesheet has them as a font.
