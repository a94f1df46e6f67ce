"""Small edits that may mend a source file, in any language that has a tree-sitter grammar."""
