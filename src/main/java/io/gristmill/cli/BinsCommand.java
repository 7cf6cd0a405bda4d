package io.gristmill.cli;

import picocli.CommandLine.Command;

@Command(
    name = "bins",
    description = "Fits LightGBM's bins, bins data with them, and merges binned shards.",
    subcommands = {BinsFitCommand.class, BinsApplyCommand.class, BinsMergeCommand.class},
    footer = "%nExample:%n  gristmill bins fit train.tsv max_bin=63 -o bins.json train.bin")
final class BinsCommand {}
