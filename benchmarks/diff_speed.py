"""`urnproof diff` beside `datahub check metadata-diff`, as whole processes on the same files."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from catalogs import CLOCK, Mcp, catalog, column_edges, write
from measure import BIN, Cost, measure


def ours(golden: Path, actual: Path) -> Cost:
    cost = measure([BIN / "urnproof", "diff", golden, actual], repeats=3)
    assert cost.exit_code == 1, cost.output
    assert "loss:" not in cost.output, cost.output
    return cost


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:

        def files(golden: Iterable[Mcp], actual: Iterable[Mcp]) -> tuple[Path, Path]:
            return write(Path(scratch, "golden.json"), golden), write(Path(scratch, "actual.json"), actual)

        print("| Input | urnproof | DataHub | Ratio |\n| --- | --- | --- | --- |")
        inputs = [
            (f"{size:,} MCPs, 1% changed", catalog(size), catalog(size, changed=0.01), 3 if size < 1e4 else 1)
            for size in (100, 10_000, 100_000)
        ]
        inputs.append(("2,000 column edges, 200 changed", column_edges(2000, 0), column_edges(2000, 200), 1))
        for name, golden, actual, repeats in inputs:
            paths = files(golden, actual)
            mine, peer = ours(*paths), measure([BIN / "datahub", "check", "metadata-diff", *paths], repeats)
            assert "Urn changed" in peer.output, peer.output
            costs = " | ".join(
                f"{measured.seconds:.2f} s, {measured.megabytes:.0f} MB" for measured in (mine, peer)
            )
            print(f"| {name} | {costs} | {peer.seconds / mine.seconds:.1f}x |", flush=True)

        print("\n| MCPs | Every URN renamed | Every clock changed, and 1% of values |\n| --- | --- | --- |")
        for size in (10_000, 30_000, 100_000):
            renamed = ours(*files(catalog(size), catalog(size, env="DEV")))
            later = ours(*files(catalog(size), catalog(size, changed=0.01, clock=CLOCK * 2)))
            cells = " | ".join(
                f"{c.seconds:.2f} s ({c.seconds / size * 1e6:.0f} µs each)" for c in (renamed, later)
            )
            print(f"| {size:,} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
