# Types and ranges of config.yaml. Every listed key is required unless `optional` names it, and no
# other key is allowed. Rules that tie several keys together are in fitlimits/pipeline/feasibility.py.
type: object
properties:
  format_version: { type: integer, enum: [1] }
  seed: { type: integer, minimum: 0 }
  results_dir: &path { type: string, pattern: "^[^{}\n]+$", description: a path without braces }

  oracle:
    type: object
    properties:
      runs: { type: integer, minimum: 1, maximum: 100000 }
      consistencies:
        <<: &set { type: array, minItems: 1, maxItems: 20, uniqueItems: true }
        items: &consistency { type: number, exclusiveMinimum: 0.5, exclusiveMaximum: 1 }
      single_trials: { type: integer, minimum: 0, maximum: 1000000 }
      repeated_stimuli: { type: integer, minimum: 1, maximum: 1000000 }
      passes: { type: integer, minimum: 2, maximum: 2000 }
      models:
        type: array
        minItems: 1
        maxItems: 20
        items:
          type: object
          optional: [accuracy, lapse, positive_rate]
          properties:
            link: { type: string }
            accuracy: { type: number, exclusiveMinimum: 0.5, exclusiveMaximum: 1 }
            lapse: { type: number, minimum: 0, exclusiveMaximum: 1 }
            positive_rate: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
      chunk_size: &count { type: integer, minimum: 1, maximum: 1000000 }

  gp:
    type: object
    properties:
      datasets: { <<: *set, items: *count }
      max_n: { type: integer, minimum: 1, maximum: 2000 }
      lengthscale: &scale { type: number, exclusiveMinimum: 0, maximum: 1.0e+12 }
      signal_sd: &sd { type: number, minimum: 1.0e-12, maximum: 1.0e+12 }
      noise_sd: *sd
      lengthscale_bounds: &range { type: array, minItems: 2, maxItems: 2, items: *sd }
      chunk_size: *count
      diagnostics:
        type: object
        properties:
          datasets: { type: integer, minimum: 1, maximum: 10000 }
          profile_n: { type: integer, minimum: 2, maximum: 100 }
          sizes: { <<: *set, items: { type: integer, minimum: 1, maximum: 100 } }
          other_bounds: { type: array, maxItems: 20, items: *range }

  stimuli:
    type: object
    properties:
      progressive:
        type: object
        properties:
          relationships: &tasks { type: integer, minimum: 1, maximum: 20 }
          given: &points { type: integer, minimum: 1, maximum: 200 }
          judgments: *points
          noise_sd: &noise { type: number, minimum: 0.001, maximum: 10 }
          sets:
            type: array
            minItems: 1
            maxItems: 6
            items: { type: object, properties: { kernel: { type: string }, lengthscale: *sd } }
      unconventional:
        type: object
        properties:
          sawtooth: &wave
            type: object
            properties: { given: *points, judgments: *points, period: { <<: *points, minimum: 2 } }
          step: *wave
      occam:
        type: object
        properties:
          datasets: *tasks
          points: { type: integer, minimum: 4, maximum: 50 }
          span: { type: number, minimum: 1, maximum: 1.0e+6 }
          lengthscale: *sd
          noise_sd: *noise

  experiment:
    type: object
    properties:
      consent: { type: string, minLength: 1, maxLength: 50000 }
      id_parameters: { <<: *set, items: { type: string, minLength: 1 } }
      completion_code: { type: string, maxLength: 100, verbatim: true } # YAML reads 0123 as 83

  extensions:
    type: object
    properties:
      passes:
        type: object
        properties:
          trials: { type: integer, minimum: 2, maximum: 1000000 }
          passes: &passes { <<: *set, items: { type: integer, minimum: 2, maximum: 2000 } }
          runs: &runs { type: integer, minimum: 2, maximum: 10000 }
      coverage:
        type: object
        properties:
          runs: *runs
          other_passes: { <<: *passes, minItems: 0 }
      estimators:
        type: object
        properties:
          lengthscales: { <<: *set, items: *scale }
          sizes: &sizes { <<: *set, items: { type: integer, minimum: 3, maximum: 100 } }
          uniform_ranges: { <<: *set, items: { type: number, minimum: 1, maximum: 1.0e+6 } }
          datasets: *runs
      dimensions:
        type: object
        properties:
          dimensions: { <<: *set, items: { type: integer, minimum: 1, maximum: 16 } }
          sizes: *sizes
          datasets: *runs
      recovery:
        type: object
        properties:
          people: { <<: *set, items: { type: integer, minimum: 1, maximum: 10000 } }
          runs: *runs

  own_data:
    type: object
    properties:
      ceiling:
        <<: &entries
          type: object
          propertyNames: { pattern: "^[A-Za-z0-9_-]{1,80}$", description: "letters, digits, _ or -" }
        additionalProperties:
          type: object
          optional: [stimulus, response, by, trial, positive, missing, predictions, passes, positives]
          properties:
            file: *path
            stimulus: &columns { type: [string, array], items: &text { type: string } }
            response: *text
            by: *columns
            trial: *columns
            positive: *text
            missing: *columns
            predictions: *columns
            passes: *text
            positives: *text
      lengthscale:
        <<: *entries
        additionalProperties:
          type: object
          optional: [by, kernel]
          properties: { file: *path, x: *columns, y: *text, by: *columns, kernel: *text }
      kernel:
        <<: *entries
        additionalProperties:
          type: object
          optional: [x, y, by, min_time, max_time, max_roughness]
          properties:
            file: *path
            x: *text
            y: *text
            by: *columns
            min_time: &limit { type: number, minimum: 0 }
            max_time: *limit
            max_roughness: *limit
      ranks:
        <<: *entries
        additionalProperties:
          type: object
          optional: [by]
          properties: { file: *path, by: *columns }
