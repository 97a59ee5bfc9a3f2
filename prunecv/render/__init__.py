"""Blocks into HTML, MathML, SVG and Markdown."""
