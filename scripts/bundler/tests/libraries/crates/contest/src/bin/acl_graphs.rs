use ac_library::{Dsu, MfGraph, MinCostFlowGraph, SccGraph, TwoSat};

fn main() {
    let edges = [(0, 1), (1, 2), (2, 0), (2, 3)];
    let (mut dsu, mut scc) = (Dsu::new(5), SccGraph::new(5));
    let (mut flow, mut costs) = (MfGraph::new(5), MinCostFlowGraph::new(5));
    for (from, to) in edges {
        dsu.merge(from, to);
        scc.add_edge(from, to);
        flow.add_edge(from, to, 3i64);
        costs.add_edge(from, to, 2i64, 5);
    }
    println!("{:?} {:?} {} {:?}", dsu.groups(), scc.scc(), flow.flow(0, 3), costs.flow(0, 3, 9));

    let mut formula = TwoSat::new(2);
    formula.add_clause(0, true, 1, false);
    println!("{} {:?}", formula.satisfiable(), formula.answer());
}
