"""Spreadsheets as people save them: rosters, marks sheets and the LMS's own grade sheets."""
