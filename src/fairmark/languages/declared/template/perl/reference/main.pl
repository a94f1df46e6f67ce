use strict;
use warnings;

my @numbers = split ' ', <STDIN>;
my $sum = 0;
$sum += $_ for @numbers;
printf "Mean: %.2f\n", $sum / @numbers;
