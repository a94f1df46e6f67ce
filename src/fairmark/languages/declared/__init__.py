"""Any language that assignment.toml gives the commands for, under [toolchains.NAME]."""
