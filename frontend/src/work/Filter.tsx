export default () => <h1>Filter</h1>;
