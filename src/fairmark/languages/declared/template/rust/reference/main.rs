fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let numbers: Vec<f64> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
    println!("Mean: {:.2}", numbers.iter().sum::<f64>() / numbers.len() as f64);
}
