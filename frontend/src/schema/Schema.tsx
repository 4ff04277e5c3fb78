export default () => <h1>Schema</h1>;
