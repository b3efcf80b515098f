"""Loads a tree's CSV and Newick files with other people's tools, and checks that all agree."""

import alifedata_phyloinformatics_convert as convert
import dendropy
import pandas as pd
import pytest
from phylotrackpy.systematics import Systematics


@pytest.mark.parametrize("world", ["pond --ticks 4000", "primordial --ticks 300"])
def test_other_peoples_tools_read_the_tree(command, world):
    csv, newick = "t.csv", "t.nwk"
    population = command(f"run {world} --size 96x48 --seed 3 --phylogeny {csv} --save a.pond")["population"]
    command(f"run a.pond --ticks 0 --phylogeny {newick}")

    table = pd.read_csv(csv)
    parents = {row.id: row.ancestor_list.strip("[]") for row in table.itertuples()}
    roots = sum(parent == "none" for parent in parents.values())
    living = table[table.destruction_time == float("inf")]
    assert living.num_orgs.sum() == population and len(living) < len(table)

    systematics = Systematics(str)
    systematics.load_from_file(csv, "genome", False, False)
    assert systematics.get_num_active() == len(living)
    assert systematics.get_num_taxa() == len(table)
    assert systematics.get_num_roots() == roots

    converted = convert.alife_dataframe_to_dendropy_trees(table)
    assert len(converted) == roots and sum(len(tree.nodes()) for tree in converted) == len(table)

    tree = dendropy.Tree.get(path=newick, schema="newick", suppress_leaf_node_taxa=True)
    nodes = [node for node in tree if node.label is not None]
    assert {int(node.label): getattr(node.parent_node, "label", None) or "none" for node in nodes} == parents
    for node in nodes:
        ticks = sum(step.edge_length or 0 for step in node.ancestor_iter(inclusive=True))
        assert ticks == table.origin_time[int(node.label)]

    back = convert.dendropy_tree_to_alife_dataframe(tree)
    assert len(back) == len(table) + (roots > 1)
    with open(csv + ".again", "w") as file:
        file.write(convert.RosettaTree(tree).as_alife.to_csv(index=False))
    again = Systematics(str)
    again.load_from_file(csv + ".again", "id")
    assert again.get_num_taxa() == len(back)
