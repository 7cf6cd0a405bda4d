package io.gristmill.cli;

import picocli.CommandLine.Command;

@Command(
    name = "tree",
    description = "Builds, grows, queries and searches a tree index in Paddle's format.",
    subcommands = {
      TreeBuildCommand.class,
      TreeAddCommand.class,
      TreeQueryCommand.class,
      TreeSearchCommand.class
    },
    footer = "%nExample:%n  gristmill tree build --categories items.csv -o items.pb")
final class TreeCommand {}
