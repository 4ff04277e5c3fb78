from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_even_inside_a_function():
    graph = grimp.build_graph("annotator", "extraction", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 100  # a cycle raises, by name
