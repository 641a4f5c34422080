"""From the volumes of the Raptarchis code to labelled acts."""
