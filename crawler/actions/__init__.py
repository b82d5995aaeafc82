"""What a user can ask for. The command line, the Python API and the dashboard all call these."""
