% Only the sum of two pictures of digits is labelled. The network learns to read each.
nn(reader, [Picture], Digit, [0,1,2,3,4,5,6,7,8,9]) :: digit(Picture, Digit).

addition(Left, Right, Sum) :- digit(Left, A), digit(Right, B), Sum is A + B.
