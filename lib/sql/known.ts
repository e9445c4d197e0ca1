// What a query may hold and still be known to only read, by PostgreSQL's manual. Anything else makes it unknown.

const words = (text: string): ReadonlySet<string> => new Set(text.trim().split(/\s+/));

/** The nodes of the parse tree. Not among them are `LockingClause` and every statement that writes. */
export const NODES = words(`
  SelectStmt ExplainStmt VariableShowStmt CommonTableExpr DefElem ResTarget ColumnRef ColumnDef ParamRef RangeVar RangeSubselect
  RangeFunction JoinExpr SortBy WindowDef GroupingSet GroupingFunc SubLink FuncCall NamedArgExpr SQLValueFunction TypeCast
  CollateClause A_Expr A_Const A_Star A_ArrayExpr A_Indirection A_Indices BoolExpr NullTest BooleanTest CaseExpr CaseWhen
  CoalesceExpr MinMaxExpr RowExpr List String Integer Float Boolean
`);

export const FUNCTIONS = words(`
  count sum avg min max bool_and bool_or every array_agg string_agg json_agg jsonb_agg json_object_agg jsonb_object_agg stddev
  stddev_pop stddev_samp variance var_pop var_samp corr percentile_cont percentile_disc mode
  row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value
  abs ceil ceiling floor round trunc mod power sqrt exp ln log sign div width_bucket
  lower upper initcap length char_length octet_length concat concat_ws left right lpad rpad btrim ltrim rtrim substr substring
  position strpos replace split_part reverse starts_with format md5 overlay translate like_escape similar_to_escape
  regexp_match regexp_matches regexp_replace regexp_split_to_array regexp_like to_tsvector to_tsquery plainto_tsquery ts_rank
  now age date date_part date_trunc date_bin extract make_date make_interval timezone overlaps to_char to_date to_number to_timestamp
  array_length array_position array_to_string cardinality string_to_array unnest generate_series
  to_json to_jsonb row_to_json json_build_object jsonb_build_object json_build_array jsonb_build_array json_array_elements
  jsonb_array_elements jsonb_array_elements_text json_array_length jsonb_array_length jsonb_each jsonb_each_text jsonb_object_keys
  jsonb_extract_path_text jsonb_typeof jsonb_pretty
  version current_database current_schema pg_typeof pg_size_pretty pg_relation_size pg_table_size pg_total_relation_size pg_database_size
`);

/** The columns that the functions above give in a `FROM`. */
export const FUNCTION_COLUMNS = words("key value ordinality");
