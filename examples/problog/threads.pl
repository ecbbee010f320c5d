% Only a thread's outcome is labelled: the side that more of its posts take. Each post's stance is learned.
% threads.csv is made up: model-written sentences, combined at random.
nn(text, [Post], Side, [pro, anti]) :: stance(Post, Side).

lead([], 0).
lead([Post|Rest], N) :- lead(Rest, M), stance(Post, pro), N is M + 1.
lead([Post|Rest], N) :- lead(Rest, M), stance(Post, anti), N is M - 1.

outcome(Posts, pro) :- lead(Posts, N), N > 0.
outcome(Posts, anti) :- lead(Posts, N), N < 0.
outcome(Posts, tie) :- lead(Posts, 0).
