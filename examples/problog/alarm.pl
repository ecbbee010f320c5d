% A burglary or an earthquake sets off the alarm, and those who hear it call.
0.1::burglary.
0.2::earthquake.
0.5::hears_alarm(mary).
0.4::hears_alarm(john).

alarm :- earthquake.
alarm :- burglary.
calls(X) :- alarm, hears_alarm(X).

evidence(calls(mary), true).
query(burglary).
query(calls(john)).
