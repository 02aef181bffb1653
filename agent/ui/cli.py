"""The entry point of the `overseer` command."""

import atexit
import gc
import io
import sys

SWEEP_AFTER = 200_000  # new objects; starting makes many that last, and sweeping them is slow


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        arguments = sys.argv[1:]
        gc.set_threshold(SWEEP_AFTER)
        atexit.register(gc.freeze)
    # Imported only now, so that they too are spared the sweeping.
    from agent.campaign.errors import CampaignError
    from agent.model.safe_text import inert
    from agent.ui.command_list import with_only

    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = ["play", *arguments]
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        with_only(arguments[0])(arguments, prog_name="overseer")
    except (ValueError, OSError, CampaignError) as error:
        print(inert(str(error)), file=sys.stderr)
        sys.exit(2)
