fn main() -> anyhow::Result<()> {
    let t = std::time::Instant::now();
    let w = bundler::Workspace::open(".".as_ref())?;
    eprintln!("{:?}", t.elapsed());
    let d = bundler::Draft::of(w.solution(&std::env::args().nth(1).unwrap())?)?;
    eprintln!("{:?}", t.elapsed());
    print!("{}", d.source(bundler::Pruning::AllLibraries)?);
    eprintln!("{:?}", t.elapsed());
    Ok(())
}
