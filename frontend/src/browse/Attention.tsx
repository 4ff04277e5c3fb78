export default () => <h1>Attention</h1>;
