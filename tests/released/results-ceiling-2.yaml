# The keys and columns of `ceiling` and `plan` that came after the first release.
? ceiling trials.csv --by observer --stimulus stimulus --response response --predictions both_features,one_feature
  --order one_feature
: every_record: [comparisons, options, fixed_stimuli]
  json: ['models.both_features.variance_share: number', 'models.both_features.variance_share_interval[]: number',
    'models.both_features.gap_interval[]: number', 'models.both_features.gap_p: number', 'models.both_features.beats_oracle:
      number', 'comparisons[].a: text', 'comparisons[].b: text', 'comparisons[].difference: number', 'comparisons[].interval[]:
      number', 'comparisons[].p: number', 'options: number', 'fixed_stimuli: number']
  csv: [models.both_features.variance_share, models.both_features.variance_share_interval.low, models.both_features.variance_share_interval.high,
    models.both_features.gap_interval.low, models.both_features.gap_interval.high, models.both_features.gap_p, models.both_features.beats_oracle,
    comparisons.1.a, comparisons.1.b, comparisons.1.difference, comparisons.1.interval.low, comparisons.1.interval.high,
    comparisons.1.p, options, fixed_stimuli, checks.pass_shift_p, checks.history_p]
? ceiling trials.csv --by stimulus --where stimulus=s000,s001,s002 --stimulus observer --response response --predictions
  both_features,one_feature --summary
: every_record: [groups, comparisons]
  json: ['groups: number', 'models.both_features.gap_interval[]: number', 'models.both_features.gap_p: number',
    'models.both_features.beats_oracle: number', 'models.both_features.groups: number', 'models.both_features.groups_rejected:
      number', 'comparisons[].a: text', 'comparisons[].b: text', 'comparisons[].difference: number', 'comparisons[].interval[]:
      number', 'comparisons[].p: number', 'comparisons[].groups: number', 'comparisons[].a_better: number', 'comparisons[].b_better:
      number']
  csv: [groups, models.both_features.variance_share, models.both_features.gap_interval.low,
    models.both_features.gap_interval.high, models.both_features.gap_p, models.both_features.beats_oracle, models.both_features.groups,
    models.both_features.groups_rejected, comparisons.1.a, comparisons.1.b, comparisons.1.difference, comparisons.1.interval.low,
    comparisons.1.interval.high, comparisons.1.p, comparisons.1.groups, comparisons.1.a_better, comparisons.1.b_better]
plan --trials 20 --consistency 0.75 --share 0.8:
  every_record: [power]
  json: ['power: number']
  csv: [power]
