"""What every part needs: settings, quantities, the clock and the terminal."""
